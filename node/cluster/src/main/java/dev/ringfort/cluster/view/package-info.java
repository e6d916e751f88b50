/**
 * Builds materialized views, and compares them with their bases in the background to mend what differs. Writes keep them up to
 * date on their way through the coordinator; this is for all that a failure keeps from that.
 */
@NullMarked
package dev.ringfort.cluster.view;

import org.jspecify.annotations.NullMarked;
