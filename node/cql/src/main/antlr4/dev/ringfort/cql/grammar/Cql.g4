// CQL as Ringfort reads it. It takes in more than is served, so that what is missing can be refused by name.
grammar Cql;

options { caseInsensitive = true; }

request : statement ';'* EOF ;

statement : select | modification | batch | use | createKeyspace | createTable | dropKeyspace | dropTable ;

// Reading

select
    : SELECT JSON? DISTINCT? ('*' | selector (',' selector)*) FROM tableName where?
      (GROUP BY terms)?
      (ORDER BY ordering (',' ordering)*)?
      (PER PARTITION LIMIT perPartition=quantity)?
      (LIMIT limit=quantity)?
      (ALLOW FILTERING)?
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

delete : DELETE (deleted (',' deleted)*)? FROM tableName (USING TIMESTAMP quantity)? where conditions? ;

deleted : name part? ;

conditions : IF (EXISTS | relation (AND relation)*) ;

using : USING attribute (AND attribute)* ;

attribute : (TTL | TIMESTAMP) quantity ;

batch : BEGIN (UNLOGGED | COUNTER)? BATCH using? (modification ';'?)* APPLY BATCH ;

// The schema

use : USE name ;

createKeyspace : CREATE KEYSPACE (IF NOT EXISTS)? name WITH property (AND property)* ;

dropKeyspace : DROP KEYSPACE (IF EXISTS)? name ;

createTable
    : CREATE TABLE (IF NOT EXISTS)? tableName '(' tableElement (',' tableElement?)* ')'
      (WITH tableOption (AND tableOption)*)?
    ;

tableElement : columnDefinition | primaryKey ;

columnDefinition : name type STATIC? (MASKED WITH term)? (PRIMARY KEY)? ;

primaryKey : PRIMARY KEY '(' (single=name | '(' composite=names ')') (',' clustering=names)? ')' ;

tableOption : property | COMPACT STORAGE | CLUSTERING ORDER BY '(' clusteringOrder (',' clusteringOrder)* ')' ;

clusteringOrder : name (ASC | DESC) ;

dropTable : DROP TABLE (IF EXISTS)? tableName ;

property : key=name '=' (constant | word=name | '{' (entry (',' entry)*)? '}') ;

entry : constant ':' constant ;

type : (tableName | SET) ('<' type (',' (type | INTEGER))* '>')? | STRING ;

// Terms. One rule serves values and selectors, so that a column where a value belongs gets a helpful error.

terms : term (',' term)* ;

term : operand (('+' | '-' | '*' | '/' | '%') operand)* ;

operand
    : constant                                                      # constantOperand
    | NULL                                                          # nullOperand
    | marker                                                        # markerOperand
    | (tableName | TOKEN) '(' (star='*' | terms (AS type)?)? ')' part*  # callOperand
    | name part*                                                    # nameOperand
    | '(' type ')' operand                                          # hintOperand
    | '(' terms ')'                                                 # tupleOperand
    | ('[' terms? ']' | '{' (element (',' element)*)? '}')          # collectionOperand
    | '-' operand                                                   # negatedOperand
    ;

element : term (':' term)? ;

part : '.' name | '[' from=term? (range='..' to=term?)? ']' ;

constant : STRING | BOOLEAN | UUID | HEX | minus='-'? (INTEGER '.'? | FLOAT | NAN | INFINITY | DURATION) ;

quantity : minus='-'? INTEGER | marker ;

marker : '?' | ':' name ;

// Names

tableName : (keyspace=name '.')? table=name ;

names : name (',' name)* ;

name
    : NAME | QUOTED_NAME
    | ANN | AS | CLUSTERING | COMPACT | CONTAINS | COUNTER | DEFAULT | DISTINCT | EXISTS | FILTERING | GROUP | JSON
    | KEY | LIKE | MASKED | PARTITION | PER | STATIC | STORAGE | TIMESTAMP | TTL | UNSET | VALUES
    ;

// The words that Cassandra reserves

ALLOW : 'allow' ;
AND : 'and' ;
APPLY : 'apply' ;
ASC : 'asc' ;
BATCH : 'batch' ;
BEGIN : 'begin' ;
BY : 'by' ;
CREATE : 'create' ;
DELETE : 'delete' ;
DESC : 'desc' ;
DROP : 'drop' ;
FROM : 'from' ;
IF : 'if' ;
IN : 'in' ;
INFINITY : 'infinity' ;
INSERT : 'insert' ;
INTO : 'into' ;
IS : 'is' ;
KEYSPACE : 'keyspace' | 'schema' ;
LIMIT : 'limit' ;
NAN : 'nan' ;
NOT : 'not' ;
NULL : 'null' ;
OF : 'of' ;
ORDER : 'order' ;
PRIMARY : 'primary' ;
SELECT : 'select' ;
SET : 'set' ;
TABLE : 'table' | 'columnfamily' ;
TOKEN : 'token' ;
UNLOGGED : 'unlogged' ;
UPDATE : 'update' ;
USE : 'use' ;
USING : 'using' ;
WHERE : 'where' ;
WITH : 'with' ;
OTHER_RESERVED
    : 'add' | 'alter' | 'authorize' | 'describe' | 'entries' | 'execute' | 'full' | 'grant' | 'index' | 'materialized'
    | 'modify' | 'norecursive' | 'on' | 'or' | 'rename' | 'revoke' | 'to' | 'truncate' | 'view'
    ;

// Words that may also be names

ANN : 'ann' ;
AS : 'as' ;
CLUSTERING : 'clustering' ;
COMPACT : 'compact' ;
CONTAINS : 'contains' ;
COUNTER : 'counter' ;
DEFAULT : 'default' ;
DISTINCT : 'distinct' ;
EXISTS : 'exists' ;
FILTERING : 'filtering' ;
GROUP : 'group' ;
JSON : 'json' ;
KEY : 'key' ;
LIKE : 'like' ;
MASKED : 'masked' ;
PARTITION : 'partition' ;
PER : 'per' ;
STATIC : 'static' ;
STORAGE : 'storage' ;
TIMESTAMP : 'timestamp' ;
TTL : 'ttl' ;
UNSET : 'unset' ;
VALUES : 'values' ;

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
