/**
 * Asking the pods of a cluster what their nodes are, through the admin API.
 * All are asked at once, each for a bounded time.
 * A pod that cannot be asked is silent, which is never taken to mean empty.
 */
@NullMarked
package dev.ringfort.operator.survey;

import org.jspecify.annotations.NullMarked;
