/**
 * What every kind of plan shares: the tables and markers that a statement is compiled against, and what it runs with.
 * A plan is immutable, so one serves every loop; whatever a run changes lives in the run.
 */
@NullMarked
package dev.ringfort.cql.plan;

import org.jspecify.annotations.NullMarked;
