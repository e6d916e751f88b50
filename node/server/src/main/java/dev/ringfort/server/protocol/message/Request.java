package dev.ringfort.server.protocol.message;

import dev.ringfort.admin.Account;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.Options;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a client asks for. */
public sealed interface Request {
    /** The protocol's OPTIONS, which drivers also use as a heartbeat. */
    record ListOptions() implements Request {}

    record Startup(boolean compressed, @Nullable QueryConsistency queryConsistency) implements Request {}

    record LogIn(Account account) implements Request {}

    record Register(Set<Event.Kind> kinds) implements Request {}

    record Query(String cql, Options options, KnownColumns known) implements Request {}

    record Prepare(String cql, @Nullable String keyspace) implements Request {}

    record Execute(Bytes id, Options options, KnownColumns known) implements Request {}

    record RunBatch(Batch batch, Options options) implements Request {}
}
