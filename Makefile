VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo development)
PREFIX  ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
BUILD    = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'

.PHONY: build demo test test-faults test-cluster test-dist bench generate next-version record-release verify lint lint-deploy dist install clean

build:
	$(BUILD) -o bin/minlog2-cleanup ./cmd/minlog2-cleanup

# make demo KEEP=1 leaves the server running.
demo: build
	go build -o bin/demo ./cmd/demo
	bin/demo $(if $(KEEP),--keep)

# The test targets and the demo take MARIADB=10.11 or MARIADB=11.8, and otherwise use the server at hand.
test:
	go test -count=1 -race $$(go list ./... | grep -v /testcontainers)
	go test -count=1 -parallel=4 -timeout=30m ./testcontainers/...

# Hundreds of kills, and the tests that time a run and so need the machine to themselves.
test-faults:
	go test -count=1 -parallel=4 -timeout=15m -tags=faults ./testcontainers/faults
	go test -count=1 -parallel=4 -timeout=30m -tags=faults -run='^TestLong' ./testcontainers/install

# Needs Debian's galera-4 and haproxy, and rabbitmq-server from Debian or on PATH.
test-cluster:
	go test -count=1 -parallel=1 -timeout=30m -tags=cluster ./testcontainers/cluster

test-dist:
	go test -count=1 -timeout=15m -tags=dist ./testcontainers/dist

# Needs pt-archiver. go-oak-chunk is a second peer if goc is on PATH. make bench ARGS=--help lists the cases.
bench: build
	go build -o bin/bench ./cmd/bench
	bin/bench $(ARGS)

generate:
	go run ./cmd/generate

# The first change to sql/ after a release needs this.
next-version:
	go run ./cmd/generate --next

# make record-release RELEASE=1.2.3 freezes the migrations as they are.
record-release:
	go run ./cmd/generate --record $(or $(RELEASE),$(error name the release: make record-release RELEASE=1.2.3))

verify:
	go run ./cmd/generate --verify
	go mod tidy -diff

lint:
	! gofmt -l cmd migrations runner testcontainers | grep .
	go build ./...
	go vet -tags=cluster,dist,faults ./...
	golangci-lint run

# Needs helm and promtool.
lint-deploy:
	for kind in CronJob CronWorkflow; do \
		helm lint --strict docs/deploy/helm --set kind=$$kind && \
		helm template check docs/deploy/helm --set kind=$$kind | grep -c "^kind: $$kind$$" | grep -qx 2 || exit 1; \
	done
	! helm template check docs/deploy/helm --set prefix=TOOLONG >/dev/null 2>&1
	promtool check rules docs/deploy/alerts.yml

# An archive has no source, so its README leaves out what needs that.
dist:
	rm -rf dist
	for arch in amd64 arm64; do \
		name=minlog2-cleanup-$(VERSION)-linux-$$arch && mkdir -p dist/$$name/migrations && \
		GOOS=linux GOARCH=$$arch $(BUILD) -o dist/$$name/minlog2-cleanup ./cmd/minlog2-cleanup && \
		cp migrations/*.sql dist/$$name/migrations && \
		cp -R sql/grants.sql docs/deploy/minlog2-cleanup.properties CHANGELOG.md docs dist/$$name && \
		sed '/^ *<!-- source only -->$$/,/^ *<!-- end -->$$/d; /^ *<!-- archive only$$/d; /^ *-->$$/d' README.md >dist/$$name/README.md && \
		tar -C dist -czf dist/$$name.tar.gz $$name && rm -r dist/$$name || exit 1; \
	done

install: build
	install -d $(DESTDIR)$(PREFIX)/bin $(DESTDIR)$(PREFIX)/share/minlog2-cleanup/migrations
	install bin/minlog2-cleanup $(DESTDIR)$(PREFIX)/bin
	install -m 644 sql/grants.sql docs/deploy/minlog2-cleanup.properties $(DESTDIR)$(PREFIX)/share/minlog2-cleanup
	install -m 644 migrations/*.sql $(DESTDIR)$(PREFIX)/share/minlog2-cleanup/migrations

clean:
	rm -rf bin dist
