// Package fakeservice simulates the PersonInformation service, with the API that we assume it has.
package fakeservice

import (
	"encoding/json"
	"hash/crc32"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

// Request is the body of a request to /v1/person/deceased.
type Request struct {
	CPRs []string `json:"cprs"`
	Date string   `json:"date"`
}

// Register returns a person's date of death as yyyy-mm-dd, or "" if the person is alive.
type Register func(cpr string) string

// Fault intercepts a request. It returns true if it has handled the request, and false to let the register respond.
type Fault func(http.ResponseWriter, *http.Request, Request) bool

// DaysAgo returns the UTC date that lies the given number of days in the past, as yyyy-mm-dd.
func DaysAgo(days int) string { return time.Now().UTC().AddDate(0, 0, -days).Format(time.DateOnly) }

// NewRegister returns a register in which about perThousand of 1,000 persons died 400 days ago, and a tenth as many
// within the waiting period.
func NewRegister(perThousand uint32) Register {
	oldDate, recentDate := DaysAgo(400), DaysAgo(10)
	return func(cpr string) string {
		switch bucket := crc32.ChecksumIEEE([]byte(cpr)) % 10000; {
		case bucket < perThousand*10:
			return oldDate
		case bucket < perThousand*11:
			return recentDate
		}
		return ""
	}
}

// Statistics describes the requests and connections that the service has received.
type Statistics struct {
	RequestCount, MaxRequestSize, MaxConnections int
}

// Service is a fake PersonInformation server.
type Service struct {
	*httptest.Server

	mu          sync.Mutex
	register    Register
	fault       Fault
	statistics  Statistics
	connections int
}

// New creates a service that responds after latency. Call Start or StartTLS on it.
func New(register Register, latency time.Duration) *Service {
	s := &Service{register: register}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/person/deceased", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(latency)
		s.handleRequest(w, r)
	})
	s.Server = httptest.NewUnstartedServer(mux)
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.connections += map[http.ConnState]int{http.StateNew: 1, http.StateClosed: -1}[state]
		s.statistics.MaxConnections = max(s.statistics.MaxConnections, s.connections)
	}
	return s
}

// Start makes a service and starts it on loopback.
func Start(register Register, latency time.Duration) *Service {
	s := New(register, latency)
	s.Start()
	return s
}

// BaseURL is the value for personinformation.url.
func (s *Service) BaseURL() string { return s.URL + "/v1" }

// SetRegister replaces the register.
func (s *Service) SetRegister(register Register) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.register = register
}

// SetFault installs fault for subsequent requests. nil removes it.
func (s *Service) SetFault(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// Statistics returns a snapshot of the statistics.
func (s *Service) Statistics() Statistics {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.statistics
}

func (s *Service) handleRequest(w http.ResponseWriter, r *http.Request) {
	var request Request
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, "malformed request", http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	s.statistics.RequestCount++
	s.statistics.MaxRequestSize = max(s.statistics.MaxRequestSize, len(request.CPRs))
	register, fault := s.register, s.fault
	s.mu.Unlock()

	if fault == nil || !fault(w, r, request) {
		WriteResponse(w, register.FilterDeceased(request.CPRs, request.Date))
	}
}

// FilterDeceased returns the elements of cprs whose date of death is on or before date.
func (r Register) FilterDeceased(cprs []string, date string) []string {
	dead := []string{}
	for _, cpr := range cprs {
		if died := r(cpr); died != "" && died <= date {
			dead = append(dead, cpr)
		}
	}
	return dead
}

// WriteResponse writes response as JSON.
func WriteResponse(w http.ResponseWriter, response any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(response)
}
