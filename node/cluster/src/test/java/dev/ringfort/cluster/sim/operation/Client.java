package dev.ringfort.cluster.sim.operation;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.cluster.coordination.Coordinator;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.Change;
import dev.ringfort.cluster.sim.model.Edit;
import dev.ringfort.cluster.sim.model.Encoding;
import dev.ringfort.cluster.sim.model.Level;
import dev.ringfort.cluster.sim.model.Model;
import dev.ringfort.cluster.sim.model.RowHistory;
import dev.ringfort.cluster.sim.model.Shape;
import dev.ringfort.cluster.sim.model.Sighting;
import dev.ringfort.cluster.sim.model.TableModel;
import dev.ringfort.cluster.sim.model.Version;
import dev.ringfort.cluster.sim.model.Witness;
import dev.ringfort.cluster.sim.world.Request;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * The maker of one request. It acts on one of its coordinator's request loops, and tells the model of every answer.
 *
 * @param focus the same for the clients of one burst, so that they meet on the same rows
 */
public record Client(World world, String operation, Machine via, Loop loop, Consistency consistency, int focus) {
    RandomGenerator random() {
        return world.random();
    }

    TableModel table(Shape shape) {
        return world.table(shape, via.cluster().metadata());
    }

    int partition(Shape shape) {
        return random().nextInt(3) > 0 ? focus % shape.partitions() : random().nextInt(shape.partitions());
    }

    int row(Shape shape) {
        return random().nextBoolean() ? focus % shape.rows() : random().nextInt(shape.rows());
    }

    void write(List<Edit> edits) {
        send(edits, false);
    }

    void writeLogged(List<Edit> edits) {
        send(edits, true);
    }

    /** Reads page after page, as a driver does, until one fails. */
    void read(TableModel table, Query query) {
        var level = new Level(consistency, via.datacenter());
        Request request = world.begin(operation, level, via);
        world.note("%s asks for %s", request, query);
        world.follow(
                request,
                coordinator().read(query, consistency),
                page -> {
                    check(request, table, query, page);
                    if (page.end() != null) {
                        loop.execute(() -> read(table, query.resumed(page.end(), query.wantedRows())));
                    }
                },
                _ -> {});
    }

    /** Asks an index page after page, until one fails. */
    void search(TableModel table, Search search, LongPredicate matches) {
        var level = new Level(consistency, via.datacenter());
        Request request = world.begin(operation, level, via);
        world.note("%s asks for %s", request, search);
        world.follow(
                request,
                coordinator().search(search, consistency),
                hits -> {
                    if (!world.isTruncated(table)) {
                        world.model()
                                .checkSearch(
                                        Sighting.leftOut(table, search, hits),
                                        matches,
                                        level,
                                        request.moment(),
                                        request.replications());
                    }
                    if (hits.end() != null) {
                        loop.execute(() -> search(
                                table,
                                new Search(
                                        search.table(),
                                        search.tokens(),
                                        search.criteria(),
                                        hits.end(),
                                        2 * search.wantedHits()),
                                matches));
                    }
                },
                _ -> {});
    }

    /** An administrator's request, which may fail. */
    void command(String detail, Supplier<CompletableFuture<?>> command) {
        Request request = world.begin(operation, null, via);
        world.note("%s %s", request, detail);
        world.follow(request, command.get(), _ -> {}, _ -> {});
    }

    private void send(List<Edit> edits, boolean logged) {
        var level = new Level(consistency, via.datacenter());
        Request request = world.begin(operation, level, via);
        Change change = world.model().change(edits);
        world.note("%s sends %s", request, change);
        world.tell(observer -> observer.sent(request, change, logged));
        List<Mutation> mutations = Encoding.mutations(change, via.clock().seconds());
        world.follow(
                request,
                logged
                        ? coordinator().writeLogged(mutations, consistency)
                        : coordinator().write(mutations, consistency),
                _ -> {
                    int copies = Model.copies(level, request.replications());
                    change.acknowledged(
                            new Witness(change.timestamp(), world.model().moment(), level, copies, false));
                    world.tell(observer -> observer.acknowledged(request, change));
                },
                failure -> {
                    if (failure instanceof CoordinationException.Unavailable) {
                        change.refused();
                    }
                });
    }

    private void check(Request request, TableModel table, Query query, Page page) {
        Map<RowHistory, Version> shown = Sighting.of(table, query, page);
        world.note("%s shows %s", request, shown);
        if (!world.isTruncated(table)) {
            world.model().checkRead(shown, request.level(), request.moment(), request.replications());
            if (table.shape() == Shape.BATCHED) {
                world.model().checkIsolation(shown);
            }
        }
    }

    Coordinator coordinator() {
        return via.cluster().coordinator(loop);
    }
}
