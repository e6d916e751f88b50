/**
 * Who holds each part of each table under one version of the metadata, worked out once so that routing is a lookup.
 * During a move there are two answers, the old placement and the new.
 */
@NullMarked
package dev.ringfort.cluster.placement;

import org.jspecify.annotations.NullMarked;
