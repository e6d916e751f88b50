package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What becomes of the data when its resource is deleted. */
public enum DeletionPolicy {
    @JsonProperty("Retain")
    RETAIN,
    @JsonProperty("Delete")
    DELETE
}
