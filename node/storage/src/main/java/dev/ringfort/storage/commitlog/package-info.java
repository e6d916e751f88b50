/**
 * The commit log: groups of mutations, each durable after one write and one sync, in segment files that are reused.
 * Replay tells a torn tail from damage to what was synced. docs/storage.md gives the format.
 */
@NullMarked
package dev.ringfort.storage.commitlog;

import org.jspecify.annotations.NullMarked;
