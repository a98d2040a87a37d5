package main

import (
	"bytes"
	"encoding/json"
	"net/http"

	"github.com/jmoiron/sqlx"

	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
)

const (
	javaPageSize    = 100
	javaDeleteLimit = 1000
)

// runJavaAlgorithm applies the replaced Java service's algorithm to the peer's table: it sends one page of persons to
// serviceURL, deletes the rows of those who are deceased, and only then reads the next page.
func (e *environment) runJavaAlgorithm(serviceURL string) error {
	db := sqlx.NewDb(e.server.Root, "mysql")
	for cursor := ""; ; {
		var page []string
		err := db.Select(&page,
			"SELECT DISTINCT cprNrBorger FROM minlog.peer WHERE cprNrBorger > ? ORDER BY cprNrBorger LIMIT ?",
			cursor, javaPageSize)
		if err != nil || len(page) == 0 {
			return err
		}
		cursor = page[len(page)-1]
		deceasedCPRs, err := requestDeceased(serviceURL, page)
		if err != nil {
			return err
		}
		for _, cpr := range deceasedCPRs {
			for deletedRowCount := int64(javaDeleteLimit); deletedRowCount == javaDeleteLimit; {
				deletion, err := db.Exec("DELETE FROM minlog.peer WHERE cprNrBorger = ? LIMIT ?", cpr, javaDeleteLimit)
				if err != nil {
					return err
				}
				deletedRowCount, _ = deletion.RowsAffected()
			}
		}
	}
}

// requestDeceased returns those of cprs that the service at serviceURL reports as deceased.
func requestDeceased(serviceURL string, cprs []string) (deceasedCPRs []string, err error) {
	body, err := json.Marshal(fakeservice.Request{CPRs: cprs, Date: fakeservice.DaysAgo(60)})
	if err != nil {
		return nil, err
	}
	response, err := http.Post(serviceURL+"/person/deceased", "application/json", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&deceasedCPRs)
	return deceasedCPRs, err
}
