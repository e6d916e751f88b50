package dev.ringfort.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.coordination.Reconciliation;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Nothing;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.replica.Reply;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.storage.store.Leaf;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Makes the replicas' cuts equal in one span. It descends a hash tree whose levels they work out only where the one above
 * differs, and then sends each what it lacks of the smallest leaves. Only the messenger's loop may touch it.
 */
final class Comparison {
    private static final int MOST_BRANCHES = 256;
    private static final int BRANCH_BYTES = 32 << 10;
    private static final int LEAVES_OF_BRANCH = 32;

    /** Data this small costs less to send than another level of hashes. */
    private static final int LEAF_BYTES = 2 << 10;

    private final Messenger messenger;
    private final Calls.Span span;
    private final List<TokenRange> differing = new ArrayList<>();
    private final List<TokenRange> tooWide = new ArrayList<>();
    private @Nullable Position reached;
    private long sentBytes;

    Comparison(Messenger messenger, Calls.Span span) {
        this.messenger = messenger;
        this.span = span;
    }

    /** Gives the bytes that replicas lacked. */
    CompletableFuture<Long> run() {
        return descend(List.of(span.tokens()), Math.clamp(span.bytes() / BRANCH_BYTES, 1, MOST_BRANCHES))
                .thenCompose(branches -> descend(branches, LEAVES_OF_BRANCH))
                .thenCompose(leaves -> {
                    differing.addAll(leaves);
                    return exchange(new TokenSet(differing), false);
                })
                .thenCompose(_ -> exchange(new TokenSet(tooWide), true))
                .thenApply(_ -> sentBytes);
    }

    /** Gives the parts that differ and are worth splitting, and notes the others that differ. */
    private CompletableFuture<List<TokenRange>> descend(List<TokenRange> ranges, int parts) {
        if (ranges.isEmpty()) {
            return completedFuture(List.of());
        }
        List<TokenRange> children =
                ranges.stream().flatMap(range -> range.split(parts).stream()).toList();
        return askAll(Calls.HASH, new Calls.Hash(span.session(), span.view(), ranges, parts))
                .thenApply(trees -> {
                    List<TokenRange> deeper = new ArrayList<>();
                    for (int i = 0; i < children.size(); i++) {
                        int child = i;
                        sort(
                                children.get(i),
                                trees.stream().map(tree -> tree.get(child)).toList(),
                                deeper);
                    }
                    return deeper;
                });
    }

    private void sort(TokenRange range, List<Leaf> leaves, List<TokenRange> deeper) {
        List<Integer> sizes = leaves.stream().map(Leaf::bytes).toList();
        if (Collections.max(sizes) == Leaf.TOO_WIDE) {
            tooWide.add(range);
        } else if (leaves.stream().distinct().count() > 1) {
            // Where one replica has little, most of the rest is going to be sent anyway.
            (Collections.min(sizes) > LEAF_BYTES ? deeper : differing).add(range);
        }
    }

    private CompletableFuture<Void> exchange(TokenSet tokens, boolean digestsFirst) {
        reached = null;
        return tokens.isEmpty()
                ? Futures.done()
                : Futures.repeat(
                        messenger.loop(),
                        () -> (digestsFirst ? comparePage(tokens) : mergePage(tokens)).thenApply(page -> {
                            reached = page.end();
                            return reached != null;
                        }));
    }

    /** Only this node's own page is read whole, to learn where it ends. */
    private CompletableFuture<Page> comparePage(TokenSet tokens) {
        List<CompletableFuture<Reply>> replies = span.replicas().stream()
                .map(replica -> messenger.ask(
                        replica,
                        Calls.FETCH,
                        fetch(tokens, !replica.equals(span.replicas().getFirst()))))
                .toList();
        return Futures.all(replies).thenCompose(_ -> {
            Page own = pageOf(replies.getFirst().resultNow());
            var digest = new Reply.Digest(own.digest());
            return replies.stream().skip(1).allMatch(reply -> reply.resultNow().equals(digest))
                    ? completedFuture(own)
                    : mergePage(tokens);
        });
    }

    private CompletableFuture<Page> mergePage(TokenSet tokens) {
        return askAll(Calls.FETCH, fetch(tokens, false)).thenCompose(replies -> {
            List<Page> pages = replies.stream().map(Comparison::pageOf).toList();
            var merged = new Reconciliation(pages, Direction.FORWARD);
            List<CompletableFuture<Nothing>> mends = new ArrayList<>();
            for (int i = 0; i < pages.size(); i++) {
                Chunk missing = merged.missingFrom(pages.get(i));
                if (!missing.isEmpty()) {
                    sentBytes += missing.bytes().length();
                    Calls.Side side = span.sides().get(i);
                    mends.add(messenger.ask(
                            side.replica(), Calls.MEND, new Calls.Mend(span.session(), side.cutId(), missing)));
                }
            }
            return Futures.all(mends).thenApply(_ -> merged.page());
        });
    }

    private Calls.Fetch fetch(TokenSet tokens, boolean digestOnly) {
        return new Calls.Fetch(span.session(), span.view(), tokens, reached, digestOnly);
    }

    private <Q, A> CompletableFuture<List<A>> askAll(Verb<Q, A> verb, Q question) {
        List<CompletableFuture<A>> answers = span.replicas().stream()
                .map(replica -> messenger.ask(replica, verb, question))
                .toList();
        return Futures.all(answers)
                .thenApply(
                        _ -> answers.stream().map(CompletableFuture::resultNow).toList());
    }

    private static Page pageOf(Reply reply) {
        return ((Reply.Data) reply).page();
    }
}
