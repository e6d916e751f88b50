/**
 * Partitions cut into small pieces, the form in which both memtables and SSTables hold them.
 * The one reader here seeks among the pieces in either direction, so a wide partition is never in memory whole.
 */
@NullMarked
package dev.ringfort.storage.fragment;

import org.jspecify.annotations.NullMarked;
