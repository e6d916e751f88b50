package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import java.util.List;

/** A role as the operator last saw it. It is only a report: no decision is read back from it. */
@SchemaCustomizer(value = SchemaAddition.class, input = Condition.LIST_SCHEMA)
public record RoleStatus(
        @JsonPropertyDescription("The metadata.generation that this status answers.")
        long observedGeneration,

        @JsonPropertyDescription("Ready is True when the role is as specified, and its Secret logs in.")
        List<Condition> conditions,

        @JsonPropertyDescription("The Secret with host, port, datacenter, username, password and ca.crt.")
        String secretName)
        implements Status {}
