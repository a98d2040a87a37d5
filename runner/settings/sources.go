// Package settings merges flags, the environment and the properties file into checked values.
package settings

import (
	"fmt"
	"os"
	"reflect"
)

// Sources is each setting as text. kong fills it from flags and the environment, and Load fills the empty fields from the
// file, by the key tags. They are all strings so that one parser checks them and no library echoes a secret.
type Sources struct {
	Config string `group:"General" env:"MINLOG2_CONFIG" placeholder:"FILE" help:"Java properties file."`

	LogFormat string `group:"General" env:"MINLOG2_LOG_FORMAT" key:"cleanup.log.format" placeholder:"text" help:"text, json or nsp."`

	DSN          string `group:"Database" env:"MINLOG2_DSN" key:"cleanup.dsn" placeholder:"DSN" help:"user:password@tcp(host:3306)/schema"`
	PasswordFile string `group:"Database" env:"MINLOG2_PASSWORD_FILE" key:"cleanup.password.file" placeholder:"FILE" help:"Holds the database password."`
	DatabaseCA   string `group:"Database" name:"database-ca" env:"MINLOG2_DATABASE_CA" key:"cleanup.database.ca.file" placeholder:"FILE" help:"Requires TLS, verified against this CA."`
	Replicas     string `group:"Database" env:"MINLOG2_REPLICAS" key:"cleanup.replicas" placeholder:"HOST:PORT,..." help:"Replicas whose lag pauses the work."`

	Budget        string `group:"Jobs" env:"MINLOG2_BUDGET" key:"deletion.desired.execution.duration" placeholder:"20s" help:"Time that one run may take."`
	BatchSize     string `group:"Jobs" env:"MINLOG2_BATCH_SIZE" key:"deletion.batchsize" placeholder:"N" help:"Most rows in one delete."`
	QueryLimit    string `group:"Jobs" env:"MINLOG2_QUERY_LIMIT" key:"query.limit" placeholder:"N" help:"Most rows in the result of one search."`
	RetentionDays string `group:"Jobs" env:"MINLOG2_RETENTION_DAYS" key:"days.to.remain.persisted" placeholder:"N" help:"register stores it in policy; run refuses if policy differs."`
	DeceasedWait  string `group:"Jobs" env:"MINLOG2_DECEASED_WAIT" key:"deletion.save.deceased" placeholder:"PERIOD" help:"Such as P60D; treated like --retention-days."`

	ServiceURL         string `group:"PersonInformation" env:"MINLOG2_SERVICE_URL" key:"personinformation.url" placeholder:"URL" help:"Base URL."`
	ServiceCA          string `group:"PersonInformation" name:"service-ca" env:"MINLOG2_SERVICE_CA" key:"personinformation.ca.file" placeholder:"FILE" help:"CA of its certificate."`
	ServiceBatchSize   string `group:"PersonInformation" env:"MINLOG2_SERVICE_BATCH_SIZE" key:"personinformation.batchsize" placeholder:"100" help:"Most CPR numbers in one request."`
	ServiceConnections string `group:"PersonInformation" env:"MINLOG2_SERVICE_CONNECTIONS" key:"personinformation.defaultMaxConnectionsPerRoute" placeholder:"20" help:"Most connections."`
	TotalConnections   string `hidden:"" env:"MINLOG2_TOTAL_CONNECTIONS" key:"personinformation.maxTotalConnections"`
	RequestTemplate    string `group:"PersonInformation" env:"MINLOG2_REQUEST_TEMPLATE" key:"personinformation.request.template" placeholder:"JSON" help:"Request body, with {{cprs}} and {{date}}."`
	ResponseField      string `group:"PersonInformation" env:"MINLOG2_RESPONSE_FIELD" key:"personinformation.response.field" placeholder:"PATH" help:"Field of the answer that lists the dead."`
	ControlDate        string `group:"PersonInformation" env:"MINLOG2_CONTROL_DATE" key:"personinformation.control.date" placeholder:"1967-12-31" help:"A date before the register began."`
	ErrorTolerance     string `group:"PersonInformation" env:"MINLOG2_ERROR_TOLERANCE" key:"personinformation.error.tolerance" placeholder:"0" help:"Failed calls tolerated in the period."`
	ErrorPeriod        string `group:"PersonInformation" env:"MINLOG2_ERROR_PERIOD" key:"personinformation.errorcount.duration" placeholder:"10m" help:"That period."`
}

// origin is where a value was given. A higher one takes precedence.
type origin int

const (
	fromFile origin = iota + 1
	fromEnvironment
	fromFlag
)

// value is one setting's text, with the name under which the user gave it.
type value struct {
	text, name string
	origin     origin
}

// merge returns each setting that has a value, by key.
func (s Sources) merge() (map[string]value, error) {
	values := map[string]value{}
	var keys []string
	fields := reflect.ValueOf(s)
	for _, field := range reflect.VisibleFields(fields.Type()) {
		key := field.Tag.Get("key")
		if key == "" {
			continue
		}
		keys = append(keys, key)
		if text := fields.FieldByIndex(field.Index).String(); text != "" {
			variable, from := field.Tag.Get("env"), fromFlag
			if os.Getenv(variable) == text {
				from = fromEnvironment
			}
			values[key] = value{text, fmt.Sprintf("%s (given as a flag or as %s)", key, variable), from}
		}
	}
	if s.Config == "" {
		return values, nil
	}
	inFile, err := readProperties(s.Config, keys)
	for key, v := range inFile {
		if _, isSet := values[key]; !isSet {
			values[key] = v
		}
	}
	return values, err
}
