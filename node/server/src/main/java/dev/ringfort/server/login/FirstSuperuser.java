package dev.ringfort.server.login;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.admin.Account;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.port.Futures;
import dev.ringfort.cql.api.Hasher;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a cluster that has no role its first, which turns logins on. Any number of nodes may try at once. */
public record FirstSuperuser(Account account, Hasher hasher, RandomGenerator random) {
    private static final Logger LOG = LoggerFactory.getLogger(FirstSuperuser.class);

    /** Completes once the cluster has a role. It waits for the metadata's quorum only if there is none yet. */
    public CompletableFuture<Void> ensureIn(Cluster cluster) {
        return cluster.metadata().roles().isEmpty()
                ? hasher.hash(account.password())
                        .thenCompose(hash -> create(
                                Role.of(account.username(), random.nextLong(), new Role.Entry(true, true, hash)),
                                cluster))
                : Futures.done();
    }

    private static CompletableFuture<Void> create(Role role, Cluster cluster) {
        return cluster.change(
                        metadata -> metadata.roles().isEmpty() ? metadata.withRoles(Roles.NONE.with(role)) : metadata)
                .thenAccept(created -> {
                    if (created) {
                        LOG.info("Logins are on, with the superuser {}.", role.name());
                    }
                })
                .exceptionallyCompose(failure -> {
                    if (!(Futures.cause(failure) instanceof MetadataUnavailableException unavailable)) {
                        return failedFuture(failure);
                    }
                    LOG.warn("Still trying to create the first superuser. {}", unavailable.getMessage());
                    return create(role, cluster);
                });
    }
}
