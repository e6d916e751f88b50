package dev.ringfort.cluster.metadata;

/** A change to the metadata found no quorum of voters in time. It may still take effect. */
public final class MetadataUnavailableException extends RuntimeException {
    public MetadataUnavailableException(String message) {
        super(message, null, false, false);
    }
}
