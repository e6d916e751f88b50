package dev.ringfort.operator.security;

import dev.ringfort.admin.ManagedRole;
import dev.ringfort.operator.report.Finding;
import io.fabric8.kubernetes.api.model.Secret;

/** What is to be done next for a role and the Secret that publishes it. */
public sealed interface LoginStep {
    record Publish(Secret secret) implements LoginStep {}

    record Manage(ManagedRole.Wanted role) implements LoginStep {}

    record Wait(Finding finding) implements LoginStep {}

    record Settled() implements LoginStep {}
}
