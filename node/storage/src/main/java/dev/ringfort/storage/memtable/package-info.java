/**
 * Recent writes, off the heap and in key order, until they are flushed.
 * One thread writes; any number read without a lock, because nothing is changed in place but a single reference.
 */
@NullMarked
package dev.ringfort.storage.memtable;

import org.jspecify.annotations.NullMarked;
