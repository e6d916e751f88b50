/**
 * Roles and what they may do, as an immutable part of the metadata. Every node holds all of it, so neither a login nor
 * a check needs another node.
 */
@NullMarked
package dev.ringfort.cluster.access;

import org.jspecify.annotations.NullMarked;
