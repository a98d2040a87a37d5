package personinfo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	requestTimeout   = 15 * time.Second
	maxResponseBytes = 1 << 20
)

// StatusError is an HTTP status other than 200.
type StatusError int

const errTooManyRequests StatusError = http.StatusTooManyRequests

func (e StatusError) Error() string {
	return fmt.Sprintf("unexpected status %d from PersonInformation", int(e))
}

// MayBeInputError reports whether an identifier in the request could have caused err.
func MayBeInputError(err error) bool {
	var status StatusError
	return errors.As(err, &status) && slices.Contains([]StatusError{400, 404, 409, 413, 422, 500}, status)
}

// response is the outcome of one request.
type response struct {
	deceased    []string
	clockOffset *time.Duration
	latency     time.Duration

	err         error
	isRetryable bool
	retryAfter  time.Duration
}

func (c *Client) postRequest(ctx context.Context, cprs []string, date string) (r response) {
	defer func(startedAt time.Time) { r.latency = time.Since(startedAt) }(time.Now())
	cprsJSON, _ := json.Marshal(cprs)
	body := strings.NewReplacer("{{cprs}}", string(cprsJSON), "{{date}}", date).Replace(c.RequestTemplate)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL, strings.NewReader(body))
	if err != nil {
		return response{err: wrapTransportError(err)}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	httpResponse, err := c.httpClient.Do(request)
	isRetryable, _ := retryablehttp.DefaultRetryPolicy(ctx, httpResponse, err)
	if err != nil {
		return response{err: wrapTransportError(err), isRetryable: isRetryable}
	}
	defer httpResponse.Body.Close()
	// The body of an error response is read too, so that the connection can be reused.
	responseBody, err := io.ReadAll(io.LimitReader(httpResponse.Body, maxResponseBytes+1))
	switch {
	case httpResponse.StatusCode != http.StatusOK:
		// With no backoff of its own, the library returns just the Retry-After.
		retryAfter := retryablehttp.DefaultBackoff(0, 0, 0, httpResponse)
		return response{err: StatusError(httpResponse.StatusCode), isRetryable: isRetryable, retryAfter: retryAfter}
	case err != nil:
		return response{err: wrapTransportError(err), isRetryable: true}
	}
	if serviceTime, err := http.ParseTime(httpResponse.Header.Get("Date")); err == nil {
		r.clockOffset = new(time.Until(serviceTime))
	}
	r.deceased, r.err = parseResponse(responseBody, c.ResponseField, cprs)
	return r
}

// wrapTransportError omits the URL, since it may contain a secret.
func wrapTransportError(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("PersonInformation did not respond in time: %w", err)
	}
	return fmt.Errorf("PersonInformation did not respond: %w", err)
}
