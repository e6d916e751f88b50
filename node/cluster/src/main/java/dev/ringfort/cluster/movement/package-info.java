/**
 * The one way in which data moves: the placement goes from A to B in steps, each an epoch that replicas enforce.
 * A joining node drives its own move; every node then drops what it no longer holds.
 */
@NullMarked
package dev.ringfort.cluster.movement;

import org.jspecify.annotations.NullMarked;
