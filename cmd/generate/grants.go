package main

import "slices"

const grantsPath = "sql/grants.sql"

type role string

const (
	runner   role = "runner"
	operator role = "operator"
	admin    role = "admin"
	auditor  role = "auditor"
)

var roles = []role{runner, operator, admin, auditor}

// grantees maps a role to the roles that are granted the objects in its directory. No role is granted to another,
// since only the account that created a role could then run the script.
var grantees = map[role][]role{
	runner:   {runner, operator, admin},
	operator: {operator, admin},
	admin:    {admin},
	auditor:  {auditor, admin},
}

// grant gives a privilege on one object to some roles.
type grant struct {
	Privilege, Object string
	Roles             []role
}

const (
	selectPrivilege  = "SELECT ON"
	executePrivilege = "EXECUTE ON PROCEDURE"
)

// ListGrants returns every grant to the roles, starting with those on objects that have no file in sql/.
func (p *project) ListGrants() []grant {
	grants := []grant{
		{selectPrivilege, "schema_migrations", roles},
		{executePrivilege, "check_schema", roles},
		{selectPrivilege, "audit_log", grantees[operator]},
		{selectPrivilege, "receipt", grantees[admin]},
		{selectPrivilege, "period_history", grantees[admin]},
	}
	for _, o := range slices.DeleteFunc(p.listObjects(), func(o *object) bool { return o.role == "" }) {
		privilege := map[kind]string{view: selectPrivilege, procedure: executePrivilege}[o.Kind]
		grants = append(grants, grant{privilege, o.Name, grantees[o.role]})
	}
	return grants
}

func (*project) ListRoles() []role { return roles }
