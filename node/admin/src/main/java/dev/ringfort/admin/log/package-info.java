/**
 * How a node and the operator write their logs: as lines for people, or as JSON.
 * In both, nothing that a message quotes can start a line or steer a terminal.
 */
@NullMarked
package dev.ringfort.admin.log;

import org.jspecify.annotations.NullMarked;
