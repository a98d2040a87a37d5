package database

// ErrorNumber is the number of an error that the server returns.
type ErrorNumber uint16

// MariaDB's error numbers. Each comment gives the name in the server's source.
const (
	TooManyConnections      ErrorNumber = 1040 // ER_CON_COUNT_ERROR
	SchemaAccessDenied      ErrorNumber = 1044 // ER_DBACCESS_DENIED_ERROR
	AccessDenied            ErrorNumber = 1045 // ER_ACCESS_DENIED_ERROR
	NodeNotReady            ErrorNumber = 1047 // ER_UNKNOWN_COM_ERROR, from a Galera node that is not synced
	UnknownSchema           ErrorNumber = 1049 // ER_BAD_DB_ERROR
	ServerShutdown          ErrorNumber = 1053 // ER_SERVER_SHUTDOWN
	InvalidSchemaName       ErrorNumber = 1102 // ER_WRONG_DB_NAME
	InvalidTableName        ErrorNumber = 1103 // ER_WRONG_TABLE_NAME
	TableAccessDenied       ErrorNumber = 1142 // ER_TABLEACCESS_DENIED_ERROR
	UnknownTable            ErrorNumber = 1146 // ER_NO_SUCH_TABLE
	TooManyUserConnections  ErrorNumber = 1203 // ER_TOO_MANY_USER_CONNECTIONS
	Deadlock                ErrorNumber = 1213 // ER_LOCK_DEADLOCK; our procedures signal it for every transient error
	UserLimitReached        ErrorNumber = 1226 // ER_USER_LIMIT_REACHED
	PrivilegeRequired       ErrorNumber = 1227 // ER_SPECIFIC_ACCESS_DENIED_ERROR
	OptionPreventsStatement ErrorNumber = 1290 // ER_OPTION_PREVENTS_STATEMENT
	UnknownProcedure        ErrorNumber = 1305 // ER_SP_DOES_NOT_EXIST
	QueryInterrupted        ErrorNumber = 1317 // ER_QUERY_INTERRUPTED
	ProcedureAccessDenied   ErrorNumber = 1370 // ER_PROCACCESS_DENIED_ERROR
	InvalidDefiner          ErrorNumber = 1446 // ER_MALFORMED_DEFINER
	UnknownDefiner          ErrorNumber = 1449 // ER_NO_SUCH_USER
	ReadOnlyMode            ErrorNumber = 1836 // ER_READ_ONLY_MODE
	ConnectionKilled        ErrorNumber = 1927 // ER_CONNECTION_KILLED
	StatementTimeout        ErrorNumber = 1969 // ER_STATEMENT_TIMEOUT
)

// The error numbers that our procedures signal. All are at least minSignaledNumber.
const (
	minSignaledNumber ErrorNumber = 50000

	RequestRefused    ErrorNumber = 50002
	ServerReadOnly    ErrorNumber = 50003
	FlowControlActive ErrorNumber = 50007
	OtherNodeActive   ErrorNumber = 50008
)
