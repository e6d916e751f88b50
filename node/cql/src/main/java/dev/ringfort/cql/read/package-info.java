/**
 * SELECT: which pages to ask for, which of their rows count, and the answer's bytes.
 * Rows are merged by the coordinator, then filtered, then counted against the limits.
 */
@NullMarked
package dev.ringfort.cql.read;

import org.jspecify.annotations.NullMarked;
