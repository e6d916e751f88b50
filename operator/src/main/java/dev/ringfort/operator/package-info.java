/**
 * The operator's process: its options, its probes and the wiring of the reconcilers.
 * Nothing else in the module creates a client or reads the environment.
 * It has no test mode.
 */
@NullMarked
package dev.ringfort.operator;

import org.jspecify.annotations.NullMarked;
