/**
 * Who a node is: its host id, its cluster and its place in it. Addresses are no part of that.
 * They are fixed when an empty node enrolls, and kept in its data folder.
 */
@NullMarked
package dev.ringfort.cluster.identity;

import org.jspecify.annotations.NullMarked;
