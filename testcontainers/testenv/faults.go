package testenv

import (
	"io"
	"net/http"
	"strings"

	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
)

const ProbeCPR = "0101000000"

func AllDeceased(string) string { return "2020-01-01" }

// RespondWithStatus returns a fault that responds with the HTTP status code and a body that contains a CPR number.
func RespondWithStatus(code int) fakeservice.Fault {
	return func(w http.ResponseWriter, _ *http.Request, r fakeservice.Request) bool {
		http.Error(w, "cannot handle "+r.CPRs[0], code)
		return true
	}
}

// RespondWithBody returns a fault that responds with text, in which CPR is replaced by the request's first CPR number.
func RespondWithBody(text string) fakeservice.Fault {
	return func(w http.ResponseWriter, _ *http.Request, r fakeservice.Request) bool {
		_, _ = io.WriteString(w, strings.ReplaceAll(text, "CPR", r.CPRs[0]))
		return true
	}
}

// NeverRespond is a fault that blocks until the client cancels the request.
func NeverRespond(_ http.ResponseWriter, r *http.Request, _ fakeservice.Request) bool {
	<-r.Context().Done()
	return true
}

// InjectIf restricts fault to the requests for which applies returns true.
func InjectIf(applies func(fakeservice.Request) bool, fault fakeservice.Fault) fakeservice.Fault {
	return func(w http.ResponseWriter, h *http.Request, r fakeservice.Request) bool {
		return applies(r) && fault(w, h, r)
	}
}

// InjectAfterProbe restricts fault to the requests other than the runner's probe.
func InjectAfterProbe(fault fakeservice.Fault) fakeservice.Fault {
	return InjectIf(func(r fakeservice.Request) bool { return r.CPRs[0] != ProbeCPR }, fault)
}
