// CQL as Ringfort reads it. It takes in more than is served, so that what is missing can be refused by name.
grammar Cql;

options { caseInsensitive = true; }

// Set by Punctuation: (int) :v is no entry of a map unless it stands in braces, and (v) - 1 has no type hint.
tokens { MARKER_COLON, SUBTRACTION }

request : statement ';'* EOF ;

statement : select | modification | batch | use | definition | describe | accessControl | workload ;

// Reading

select
    : SELECT JSON? DISTINCT? ('*' | selector (',' selector)*) FROM tableName where?
      (GROUP BY terms)?
      (ORDER BY ordering (',' ordering)*)?
      (PER PARTITION LIMIT perPartition=quantity)?
      (LIMIT limit=quantity)?
      (ALLOW FILTERING)?
      (USING QUERY CONSISTENCY STRING)?
    ;

selector : term (AS name)? ;

ordering : name (ANN OF term)? (ASC | DESC)? ;

where : WHERE relation (AND relation)* ;

relation
    : name comparison                                                             # columnRelation
    | '(' names ')' comparison                                                    # tupleRelation
    | TOKEN '(' names ')' operator term                                           # tokenRelation
    | '(' relation ')'                                                            # nestedRelation
    | name (part comparison | CONTAINS KEY? term | LIKE term | IS NOT NULL)       # otherRelation
    ;

comparison : operator term | IN (marker | '(' terms? ')') ;

operator : '=' | '<' | '<=' | '>' | '>=' | '!=' ;

// Writing

modification : insert | update | delete ;

insert
    : INSERT INTO tableName ('(' names ')' VALUES '(' terms ')' | JSON term (DEFAULT (NULL | UNSET))?)
      (IF NOT EXISTS)? using?
    ;

update : UPDATE tableName using? SET assignment (',' assignment)* where conditions? ;

assignment : name part? sign=('=' | '+=' | '-=') term ;

delete : DELETE (deleted (',' deleted)*)? FROM tableName using? where conditions? ;

deleted : name part? ;

conditions : IF (EXISTS | condition (AND condition)*) ;

condition : name (part? comparison | CONTAINS KEY? term) ;

using : USING attribute (AND attribute)* ;

attribute : (TTL | TIMESTAMP) quantity | IDEMPOTENCY KEY term ;

batch : BEGIN (UNLOGGED | COUNTER)? BATCH using? (modification ';'?)* APPLY BATCH ;

// The schema

use : USE name ;

definition
    : createKeyspace | alterKeyspace | dropKeyspace
    | createTable | alterTable | dropTable | truncate
    | createType | alterType | dropType
    | createIndex | dropIndex
    | createView | alterView | dropView
    ;

createKeyspace : CREATE (KEYSPACE | SCHEMA) (IF NOT EXISTS)? name properties ;

alterKeyspace : ALTER (KEYSPACE | SCHEMA) (IF EXISTS)? name properties ;

dropKeyspace : DROP (KEYSPACE | SCHEMA) (IF EXISTS)? name ;

createTable
    : CREATE TABLE (IF NOT EXISTS)? tableName '(' tableElement (',' tableElement?)* ')'
      (WITH tableOption (AND tableOption)*)?
    ;

tableElement : columnDefinition (PRIMARY KEY)? | primaryKey ;

columnDefinition : name type STATIC? (MASKED WITH term)? ;

primaryKey : PRIMARY KEY '(' (single=name | '(' composite=names ')') (',' clustering=names)? ')' ;

tableOption : property | COMPACT STORAGE | CLUSTERING ORDER BY '(' clusteringOrder (',' clusteringOrder)* ')' ;

clusteringOrder : name (ASC | DESC) ;

alterTable : ALTER TABLE (IF EXISTS)? tableName tableChange ;

tableChange
    : ADD (IF NOT EXISTS)? (columnDefinition | '(' columnDefinition (',' columnDefinition)* ')')    # addColumns
    | DROP (IF EXISTS)? (name | '(' names ')') (USING TIMESTAMP minus='-'? INTEGER)?                # dropColumns
    | renames                                                                                       # renameColumns
    | properties                                                                                    # setOptions
    | ALTER (IF EXISTS)? name (TYPE type | MASKED WITH term | DROP MASKED)                          # alterColumn
    | DROP COMPACT STORAGE                                                                          # dropCompactStorage
    ;

renames : RENAME (IF EXISTS)? name TO name (AND name TO name)* ;

dropTable : DROP TABLE (IF EXISTS)? tableName ;

truncate : TRUNCATE TABLE? tableName ;

createType : CREATE TYPE (IF NOT EXISTS)? tableName '(' field (',' field?)* ')' ;

field : name type ;

alterType : ALTER TYPE (IF EXISTS)? tableName (addField | renames | ALTER name TYPE type) ;

addField : ADD (IF NOT EXISTS)? field ;

dropType : DROP TYPE (IF EXISTS)? tableName ;

createIndex
    : CREATE CUSTOM? INDEX (IF NOT EXISTS)? name? ON tableName '(' (indexTarget (',' indexTarget)*)? ')'
      (USING STRING)? properties?
    ;

indexTarget : name | aspect=(KEYS | VALUES | ENTRIES | FULL) '(' name ')' ;

dropIndex : DROP INDEX (IF EXISTS)? tableName ;

createView
    : CREATE MATERIALIZED VIEW (IF NOT EXISTS)? view=tableName
      AS SELECT ('*' | selector (',' selector)*) FROM base=tableName where? primaryKey
      (WITH tableOption (AND tableOption)*)?
    ;

alterView : ALTER MATERIALIZED VIEW (IF EXISTS)? tableName properties ;

dropView : DROP MATERIALIZED VIEW (IF EXISTS)? tableName ;

describe : (DESCRIBE | DESC) described (WITH INTERNALS)? ;

described
    : CLUSTER                                                                           # describedCluster
    | FULL? SCHEMA                                                                      # describedSchema
    | kind=(KEYSPACES | TABLES | TYPES | FUNCTIONS | AGGREGATES)                        # describedNames
    | ONLY? KEYSPACE name?                                                              # describedKeyspace
    | (kind=(TABLE | TYPE | FUNCTION | AGGREGATE | INDEX) | MATERIALIZED kind=VIEW) tableName   # describedElement
    | tableName                                                                         # describedAnything
    ;

properties : WITH property (AND property)* ;

property : key=name '=' (constant | word=name | '{' (entry (',' entry)*)? '}') ;

entry : constant ':' constant ;

type : (tableName | SET) ('<' type (',' (type | INTEGER))* '>')? | STRING ;

// Roles and permissions

accessControl
    : CREATE ROLE (IF NOT EXISTS)? role (WITH roleOption (AND roleOption)*)?    # createRole
    | ALTER ROLE (IF EXISTS)? role (WITH roleOption (AND roleOption)*)?         # alterRole
    | DROP ROLE (IF EXISTS)? role                                               # dropRole
    | CREATE USER (IF NOT EXISTS)? role userOptions                             # createUser
    | ALTER USER (IF EXISTS)? role userOptions                                  # alterUser
    | DROP USER (IF EXISTS)? role                                               # dropUser
    | GRANT role TO role                                                        # grantRole
    | REVOKE role FROM role                                                     # revokeRole
    | GRANT permissions ON resource TO role                                     # grantPermissions
    | REVOKE permissions ON resource FROM role                                  # revokePermissions
    | LIST ROLES (OF role)? NORECURSIVE?                                        # listRoles
    | LIST USERS                                                                # listUsers
    | LIST permissions (ON resource)? (OF role)? NORECURSIVE?                   # listPermissions
    ;

role : name | STRING ;

roleOption
    : HASHED? PASSWORD '=' STRING                                               # passwordOption
    | LOGIN '=' BOOLEAN                                                         # loginOption
    | SUPERUSER '=' BOOLEAN                                                     # superuserOption
    | WORKLOAD GROUP '=' role                                                   # groupOption
    | OPTIONS '=' '{' (entry (',' entry)*)? '}'                                 # customOptions
    | ACCESS (TO ALL DATACENTERS | FROM ALL CIDRS)                              # allPlaces
    | ACCESS (TO DATACENTERS | FROM CIDRS) '{' STRING (',' STRING)* '}'         # somePlaces
    ;

userOptions : (WITH HASHED? PASSWORD STRING)? rank=(SUPERUSER | NOSUPERUSER)? ;

permissions : ALL PERMISSIONS? | permission (',' permission)* ;

permission
    : (CREATE | ALTER | DROP | SELECT | MODIFY | AUTHORIZE | DESCRIBE | EXECUTE | UNMASK | SELECT_MASKED) PERMISSION?
    ;

resource
    : ALL KEYSPACES                                                             # onAllKeyspaces
    | (KEYSPACE | SCHEMA) name                                                  # onKeyspace
    | ALL TABLES IN KEYSPACE name                                               # onAllTables
    | TABLE? tableName                                                          # onTable
    | ALL ROLES                                                                 # onAllRoles
    | ROLE role                                                                 # onRole
    | ALL FUNCTIONS (IN KEYSPACE name)?                                         # onAllFunctions
    | FUNCTION tableName '(' (type (',' type)*)? ')'                            # onFunction
    | (ALL MBEANS | MBEANS STRING)                                              # onMbeans
    ;

// Workload groups

workload
    : CREATE WORKLOAD GROUP (IF NOT EXISTS)? role (WITH policy (AND policy)*)?  # createGroup
    | ALTER WORKLOAD GROUP (IF EXISTS)? role WITH policy (AND policy)*          # alterGroup
    | DROP WORKLOAD GROUP (IF EXISTS)? role                                     # dropGroup
    | LIST WORKLOAD GROUPS                                                      # listGroups
    ;

policy : name '=' (constant | set='{' (STRING (',' STRING)*)? '}') ;

// Terms. One rule serves values and selectors, so that a column where a value belongs gets a helpful error.

terms : term (',' term)* ;

term : operand (('+' | '-' | SUBTRACTION | '*' | '/' | '%') operand)* ;

operand
    : constant part*                                                # constantOperand
    | NULL part*                                                    # nullOperand
    | marker part*                                                  # markerOperand
    | (tableName | TOKEN) '(' (star='*' | terms (AS type)?)? ')' part*  # callOperand
    | name part*                                                    # nameOperand
    | '(' type ')' operand                                          # hintOperand
    | '(' terms ')' part*                                           # tupleOperand
    | ('[' terms? ']' | '{' (element (',' element)*)? '}') part*    # collectionOperand
    | '-' operand                                                   # negatedOperand
    ;

element : term (':' term)? ;

// In 1...2 the number's own point comes out after the range's two.
part : '.' name | '[' from=term? (range='..' '.'? to=term?)? ']' ;

constant : STRING | BOOLEAN | UUID | HEX | minus='-'? (INTEGER '.'? | FLOAT | NAN | INFINITY | DURATION) ;

quantity : minus='-'? INTEGER | marker ;

marker : '?' | (':' | MARKER_COLON) name ;

// Names

tableName : (keyspace=name '.')? table=name ;

names : name (',' name)* ;

name
    : NAME | QUOTED_NAME
    | ANN | AS | CLUSTERING | COMPACT | CONTAINS | COUNTER | DEFAULT | DISTINCT | EXISTS | FILTERING | GROUP | JSON
    | CUSTOM | IDEMPOTENCY | KEY | KEYS | LIKE | MASKED | PARTITION | PER | STATIC | STORAGE | TIMESTAMP | TTL | UNSET | VALUES
    | AGGREGATE | AGGREGATES | CLUSTER | FUNCTION | FUNCTIONS | INTERNALS | KEYSPACES | ONLY | TABLES | TYPE | TYPES
    | ACCESS | ALL | CIDRS | DATACENTERS | HASHED | LIST | LOGIN | MBEANS | NOSUPERUSER | OPTIONS | PASSWORD | PERMISSION
    | PERMISSIONS | ROLE | ROLES | SELECT_MASKED | SUPERUSER | UNMASK | USER | USERS
    | CONSISTENCY | GROUPS | QUERY | WORKLOAD
    ;

// The words that Cassandra reserves

ALLOW : 'allow' ;
ADD : 'add' ;
ALTER : 'alter' ;
AND : 'and' ;
APPLY : 'apply' ;
ASC : 'asc' ;
AUTHORIZE : 'authorize' ;
BATCH : 'batch' ;
BEGIN : 'begin' ;
BY : 'by' ;
CREATE : 'create' ;
DELETE : 'delete' ;
DESC : 'desc' ;
DESCRIBE : 'describe' ;
ENTRIES : 'entries' ;
DROP : 'drop' ;
EXECUTE : 'execute' ;
FROM : 'from' ;
FULL : 'full' ;
GRANT : 'grant' ;
IF : 'if' ;
IN : 'in' ;
INDEX : 'index' ;
INFINITY : 'infinity' ;
INSERT : 'insert' ;
INTO : 'into' ;
IS : 'is' ;
KEYSPACE : 'keyspace' ;
LIMIT : 'limit' ;
MATERIALIZED : 'materialized' ;
MODIFY : 'modify' ;
NAN : 'nan' ;
NORECURSIVE : 'norecursive' ;
NOT : 'not' ;
NULL : 'null' ;
OF : 'of' ;
ON : 'on' ;
ORDER : 'order' ;
PRIMARY : 'primary' ;
RENAME : 'rename' ;
REVOKE : 'revoke' ;
SCHEMA : 'schema' ;
SELECT : 'select' ;
SET : 'set' ;
TABLE : 'table' | 'columnfamily' ;
TO : 'to' ;
TOKEN : 'token' ;
TRUNCATE : 'truncate' ;
UNLOGGED : 'unlogged' ;
UPDATE : 'update' ;
USE : 'use' ;
USING : 'using' ;
VIEW : 'view' ;
WHERE : 'where' ;
WITH : 'with' ;
OTHER_RESERVED : 'or' ;

// Words that may also be names

ANN : 'ann' ;
CUSTOM : 'custom' ;
KEYS : 'keys' ;
ACCESS : 'access' ;
AGGREGATE : 'aggregate' ;
AGGREGATES : 'aggregates' ;
ALL : 'all' ;
AS : 'as' ;
CIDRS : 'cidrs' ;
CLUSTER : 'cluster' ;
CLUSTERING : 'clustering' ;
COMPACT : 'compact' ;
CONSISTENCY : 'consistency' ;
CONTAINS : 'contains' ;
COUNTER : 'counter' ;
DATACENTERS : 'datacenters' ;
DEFAULT : 'default' ;
DISTINCT : 'distinct' ;
EXISTS : 'exists' ;
FILTERING : 'filtering' ;
FUNCTION : 'function' ;
FUNCTIONS : 'functions' ;
GROUP : 'group' ;
GROUPS : 'groups' ;
HASHED : 'hashed' ;
IDEMPOTENCY : 'idempotency' ;
INTERNALS : 'internals' ;
JSON : 'json' ;
KEY : 'key' ;
KEYSPACES : 'keyspaces' ;
LIKE : 'like' ;
LIST : 'list' ;
LOGIN : 'login' ;
MASKED : 'masked' ;
MBEANS : 'mbeans' | 'mbean' ;
NOSUPERUSER : 'nosuperuser' ;
ONLY : 'only' ;
OPTIONS : 'options' ;
PARTITION : 'partition' ;
PASSWORD : 'password' ;
PER : 'per' ;
PERMISSION : 'permission' ;
PERMISSIONS : 'permissions' ;
QUERY : 'query' ;
ROLE : 'role' ;
ROLES : 'roles' ;
SELECT_MASKED : 'select_masked' ;
STATIC : 'static' ;
STORAGE : 'storage' ;
SUPERUSER : 'superuser' ;
TABLES : 'tables' | 'columnfamilies' ;
TIMESTAMP : 'timestamp' ;
TTL : 'ttl' ;
TYPE : 'type' ;
TYPES : 'types' ;
UNMASK : 'unmask' ;
UNSET : 'unset' ;
USER : 'user' ;
USERS : 'users' ;
VALUES : 'values' ;
WORKLOAD : 'workload' ;

BOOLEAN : 'true' | 'false' ;
STRING : '\'' (~'\'' | '\'\'')* '\'' | '$$' (~'$' | '$' ~'$')* '$$' ;
UUID : HEX4 HEX4 '-' HEX4 '-' HEX4 '-' HEX4 '-' HEX4 HEX4 HEX4 ;
HEX : '0x' HEX1* ;
INTEGER : DIGITS ;
// A number that ends in its point is two tokens, so that 1..2 is a range.
FLOAT : DIGITS '.' DIGITS | DIGITS ('.' [0-9]*)? 'e' [+-]? DIGITS ;
// A duration such as P1DT2H is read as a name, and becomes a duration where a value belongs.
DURATION
    : (DIGITS ('y' | 'mo' | 'w' | 'd' | 'h' | 'm' | 's' | 'ms' | 'us' | '\u00B5s' | 'ns'))+
    | 'p' TWO TWO '-' TWO '-' TWO 't' TWO ':' TWO ':' TWO
    ;
NAME : [a-z] [a-z0-9_]* ;
QUOTED_NAME : '"' (~'"' | '""')+ '"' ;

SPACE : [ \t\r\n]+ -> skip ;
LINE_COMMENT : ('--' | '//') ~[\r\n]* -> skip ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ;
UNCLOSED : '/*' | '$$' | '\'' | '"' ;
STRAY : . ;

fragment DIGITS : [0-9]+ ;
fragment TWO : [0-9] [0-9] ;
fragment HEX1 : [0-9a-f] ;
fragment HEX4 : HEX1 HEX1 HEX1 HEX1 ;
