package database

// Results has a destination for each result set of a procedure that returns several, in their order.
type Results []any

func selectDestination(destination any, index int) any {
	results, isList := destination.(Results)
	switch {
	case !isList:
		return destination
	case index < len(results):
		return results[index]
	}
	return nil
}
