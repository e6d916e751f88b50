package dev.ringfort.core.data;

/**
 * The edge of a range deletion: from this cut on, in the direction of reading, {@code deletion} applies, until the next
 * boundary. {@link Deletion#NONE} ends a range.
 */
public record Boundary(Clustering place, Deletion deletion) implements Entry {}
