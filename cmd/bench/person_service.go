package main

import (
	"time"

	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
)

const (
	// deceasedCondition selects the 2% of persons that fakeservice.NewRegister(20) reports as deceased.
	deceasedCondition = "CRC32(cprNrBorger) % 10000 < 200"
	// deceasedPerson satisfies deceasedCondition.
	deceasedPerson = "1505401012"
	serviceLatency = 20 * time.Millisecond
)

// startPersonService starts a fake PersonInformation service, and configures the runner to use it.
func (e *environment) startPersonService() *fakeservice.Service {
	service := fakeservice.Start(fakeservice.NewRegister(20), serviceLatency)
	e.runnerVariables = append(e.runnerVariables, "MINLOG2_SERVICE_URL="+service.BaseURL())
	return service
}
