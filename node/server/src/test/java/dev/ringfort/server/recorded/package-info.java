/**
 * Scripts of CQL with the answers that Apache Cassandra gave: their format,
 * their replay against a whole node through the Java driver,
 * and the recording of their answers.
 */
@NullMarked
package dev.ringfort.server.recorded;

import org.jspecify.annotations.NullMarked;
