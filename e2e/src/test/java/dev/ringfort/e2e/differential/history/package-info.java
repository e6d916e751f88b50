/**
 * Makes up what the differential test sends: a random schema, and a history of statements on it.
 * A history follows from its seed alone, and knows no answers.
 * What it avoids because of faults in Cassandra is decided in {@code CassandraFaults} and nowhere else.
 */
@NullMarked
package dev.ringfort.e2e.differential.history;

import org.jspecify.annotations.NullMarked;
