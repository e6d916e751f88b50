/**
 * Memory off the heap, and the counting that tells when memory or a file has lost its last reader.
 * Memtables and the block cache are built on it.
 */
@NullMarked
package dev.ringfort.storage.memory;

import org.jspecify.annotations.NullMarked;
