#!/bin/sh
# Usage: fetch.sh DIR RELEASE PACKAGE...
#
# Unpacks packages into DIR, without root and without starting a service. RELEASE is "own" for this machine's
# distribution, or the code name of a Debian release, which is taken from the mirror that apt is configured with.
set -eu
dir=$1 release=$2
shift 2

mkdir -p "$(dirname "$dir")"
# Test packages start side by side, and all ask at once.
exec 9>"$dir.lock"
flock 9
[ ! -d "$dir" ] || exit 0

echo "Unpacking $* ($release release) into $dir. Nothing else is changed."
work=$(mktemp -d "$dir.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/archives/partial" "$work/root" "$work/empty"

cat >"$work/apt.conf" <<CONF
Debug::NoLocking "true";
APT::Sandbox::User "$(id -un)";
Dir::State::Lists "$work/lists";
Dir::Cache "$work";
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
CONF

if [ "$release" != own ]; then
	. /etc/os-release
	mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $VERSION_CODENAME" 'Component: main' | head -n 1)
	if [ "$ID" != debian ] || [ -z "$mirror" ]; then
		echo "Packages of $release can be fetched only on Debian, with a mirror in apt's sources." >&2
		exit 1
	fi
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" >"$work/sources.list"
	# With nothing on record as installed, apt fetches every library too, down to libc.
	: >"$work/status"
	cat >>"$work/apt.conf" <<CONF
Dir::Etc::SourceList "$work/sources.list";
Dir::Etc::SourceParts "$work/empty";
Dir::State::status "$work/status";
CONF
fi

apt-get -qq -c "$work/apt.conf" update
apt-get -qq -c "$work/apt.conf" install --yes --download-only --reinstall --no-install-recommends "$@"
for package in "$work"/archives/*.deb; do
	dpkg-deb --extract "$package" "$work/root"
done

# Each program gives way to a script that starts it with the unpacked libraries, and with their loader if libc is among them.
cd "$work/root"
libraries=$(find . -maxdepth 3 -type d -path '*/lib/*-linux-*' -printf "$dir/%P:")
loader=$(find . -type f -name 'ld-linux*.so.*' -printf "$dir/%P" -quit)
mkdir real
find . -type f \( -path './usr/bin/*' -o -path './usr/sbin/*' \) \( -name 'maria*' -o -name my_print_defaults -o -name resolveip \) |
	while read -r program; do
		[ "$(head -c 4 "$program" | tail -c 3)" = ELF ] || continue
		mv "$program" real
		start="env LD_LIBRARY_PATH='${libraries%:}'"
		[ -z "$loader" ] || start="'$loader' --library-path '${libraries%:}'"
		printf '#!/bin/sh\nexec %s %s "$@"\n' "$start" "'$dir/real/${program##*/}'" >"$program"
		chmod +x "$program"
	done
mv "$work/root" "$dir"
