package dev.ringfort.storage.store;

import dev.ringfort.core.schema.TableId;

/** How far a merge of some of a table's runs has got, in bytes of its input. */
public record Progress(TableId table, int runs, long completedBytes, long totalBytes) {}
