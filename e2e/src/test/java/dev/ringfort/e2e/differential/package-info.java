/**
 * The differential test: sends the same histories to Cassandra and to Ringfort,
 * compares each pair of answers, and cuts a history that differs down to a short script.
 * Maven only compiles it; {@code e2e/differential} runs it.
 */
@NullMarked
package dev.ringfort.e2e.differential;

import org.jspecify.annotations.NullMarked;
