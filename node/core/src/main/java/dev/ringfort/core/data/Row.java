package dev.ringfort.core.data;

/** A row. A merge leaves it without cells if deletions hid them all, so that a reader can count the work of skipping. */
public record Row(Clustering place, Cells cells) implements Entry {}
