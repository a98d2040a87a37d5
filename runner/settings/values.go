package settings

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/sosodev/duration"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func newIntegerParser(minValue, maxValue int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < minValue || n > maxValue {
			// Grouped digits are not taken for a CPR number and masked.
			return 0, errors.New(message.NewPrinter(language.English).Sprintf("%q is not a whole number from %d to %d, in digits alone", text, minValue, maxValue))
		}
		return n, nil
	}
}

// newOptionalParser wraps parse for a setting in which zero differs from unset.
func newOptionalParser[T any](parse func(string) (T, error)) func(string) (*T, error) {
	return func(text string) (*T, error) {
		parsed, err := parse(text)
		return &parsed, err
	}
}

// isoDurationPattern rejects what the library would parse incorrectly: a sign, and units that repeat or come out of order.
var isoDurationPattern = regexp.MustCompile(`^P(\d+Y)?(\d+M)?(\d+W)?(\d+D)?(T(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?$`)

func parseISO(text string) (*duration.Duration, error) {
	text = strings.ToUpper(text)
	if !isoDurationPattern.MatchString(text) {
		return nil, errors.New("not ISO 8601")
	}
	return duration.Parse(text)
}

// parseDuration reads PT20S as the Java service does, and 20s as Go does.
func parseDuration(text string) (time.Duration, error) {
	d, _ := time.ParseDuration(text)
	// P10M is ten months, and far more likely a typo for PT10M.
	if iso, err := parseISO(text); err == nil && iso.Years+iso.Months == 0 {
		d = iso.ToTimeDuration()
	}
	if d <= 0 || d > 30*24*time.Hour {
		return 0, fmt.Errorf("%q is not a time above zero and up to 30 days, such as PT20S or 20s", text)
	}
	return d, nil
}

// parsePeriod returns the form that policy stores: months and days, each left out when zero.
func parsePeriod(text string) (string, error) {
	errInvalid := fmt.Errorf("%q is not a period of whole days or months above zero, such as P60D or P12M", text)
	iso, err := parseISO(text)
	if err != nil {
		return "", errInvalid
	}
	months := iso.Years*12 + iso.Months
	days := iso.Weeks*7 + iso.Days + (iso.Hours*3600+iso.Minutes*60+iso.Seconds)/86400
	if months+days == 0 || days != math.Trunc(days) || months > 999 || days > 9999 {
		return "", errInvalid
	}
	return (&duration.Duration{Months: months, Days: days}).String(), nil
}

func parseLogFormat(text string) (string, error) {
	if !slices.Contains([]string{"text", "json", "nsp"}, text) {
		return "", fmt.Errorf("%q is not text, json or nsp", text)
	}
	return text, nil
}

// parseDSN never quotes its input: in a malformed DSN any part may be the password.
func parseDSN(text string) (*mysql.Config, error) {
	config, err := mysql.ParseDSN(text)
	if err != nil || !slices.Contains([]string{"tcp", "tcp4", "tcp6", "unix"}, config.Net) || config.DBName == "" {
		return nil, errors.New("not a DSN of the form user:password@tcp(host:3306)/schema")
	}
	return config, nil
}

func parseAddresses(text string) ([]string, error) {
	addresses := strings.Fields(strings.ReplaceAll(text, ",", " "))
	for _, address := range addresses {
		if _, _, err := net.SplitHostPort(address); err != nil || strings.Contains(address, "@") {
			return nil, errors.New("not a list of host:port")
		}
	}
	return addresses, nil
}

func parseURL(text string) (string, error) {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("not an http or https URL")
	}
	return u.JoinPath("person/deceased").String(), nil
}

func parseTemplate(text string) (string, error) {
	if !strings.Contains(text, "{{cprs}}") || !strings.Contains(text, "{{date}}") {
		return "", errors.New("must hold both {{cprs}} and {{date}}")
	}
	return text, nil
}

func parseControlDate(text string) (string, error) {
	if date, err := time.Parse(time.DateOnly, text); err != nil || date.Year() >= 2000 {
		return "", fmt.Errorf("%q is not a date before 2000, such as 1967-12-31", text)
	}
	return text, nil
}
