package personinfo

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// parseResponse returns the JSON list at the path field in body, which must be a subset of requested.
// Its errors quote no part of body.
func parseResponse(body []byte, field string, requested []string) ([]string, error) {
	if len(body) > maxResponseBytes {
		return nil, errors.New("PersonInformation's response is longer than 1 MiB")
	}
	if !json.Valid(body) {
		return nil, errors.New("PersonInformation's response is not JSON, or is cut off: check personinformation.url")
	}
	for name := range strings.FieldsFuncSeq(field, func(r rune) bool { return r == '.' }) {
		var object map[string]json.RawMessage
		if json.Unmarshal(body, &object) != nil || object[name] == nil {
			return nil, fmt.Errorf("PersonInformation's response has no field %s: check personinformation.response.field", name)
		}
		body = object[name]
	}
	var deceased []string
	if json.Unmarshal(body, &deceased) != nil || deceased == nil {
		return nil, errors.New("PersonInformation's response is not a list of CPR numbers: check personinformation.response.field")
	}
	slices.Sort(deceased)
	deceased = slices.Compact(deceased)
	sorted := slices.Sorted(slices.Values(requested))
	for _, cpr := range deceased {
		if _, found := slices.BinarySearch(sorted, cpr); !found {
			return nil, errors.New("PersonInformation's response names a person who was not in the request, so all of it is rejected")
		}
	}
	return deceased, nil
}
