/**
 * What a literal means as a value of a type, by Cassandra's rules.
 * Nothing is looked up: a time without a zone is in UTC, and an address is never a host name.
 */
@NullMarked
package dev.ringfort.cql.literal;

import org.jspecify.annotations.NullMarked;
