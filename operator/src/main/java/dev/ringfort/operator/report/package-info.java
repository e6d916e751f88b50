/**
 * Telling users where a resource stands: findings with named reasons, the Ready condition, and events.
 * Both reconcilers report through it.
 * It writes only what has changed, so a settled resource causes no writes.
 */
@NullMarked
package dev.ringfort.operator.report;

import org.jspecify.annotations.NullMarked;
