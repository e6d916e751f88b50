package dev.ringfort.admin;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Every member of a ring in which all are up and no data moves. */
record Roll(Ring.Epoch epoch, List<InetSocketAddress> members) {
    interface Call<T> {
        T to(InetSocketAddress member) throws AdminException;
    }

    interface Order {
        void to(InetSocketAddress member) throws AdminException;
    }

    /** Refuses with 503 while the ring is otherwise. The members are taken to have the contact's admin port. */
    static Roll call(AdminClient admin, InetSocketAddress contact) throws AdminException {
        Ring ring = admin.ring(contact);
        List<InetSocketAddress> members = new ArrayList<>();
        for (Ring.Member member : ring.members()) {
            if (!member.up() || member.address() == null) {
                throw notNow("member %s is down, and every member has to take part".formatted(member.hostId()));
            }
            if (member.state() != Ring.Member.State.NORMAL) {
                throw notNow("member %s is %s"
                        .formatted(member.hostId(), member.state().name().toLowerCase(Locale.ROOT)));
            }
            members.add(new InetSocketAddress(InetAddress.ofLiteral(member.address()), contact.getPort()));
        }
        if (ring.move() != null) {
            throw notNow("data is moving");
        }
        return new Roll(ring.epoch(), members);
    }

    static AdminException notNow(String why) {
        return new AdminException.Refused(HTTP_UNAVAILABLE, why);
    }

    static void requireNoFailure(List<Job> jobs) throws AdminException {
        for (Job job : jobs) {
            if (job.failure() != null) {
                throw new AdminException.Refused(job.hopeless() ? HTTP_CONFLICT : HTTP_UNAVAILABLE, job.failure());
            }
        }
    }

    /** All at once. */
    <T> List<T> ask(Call<T> call) throws AdminException {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<T> answers = new ArrayList<>();
            for (Future<T> answer : threads.invokeAll(members.stream()
                    .<Callable<T>>map(member -> () -> call.to(member))
                    .toList())) {
                answers.add(answer.get());
            }
            return answers;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AdminException failure) {
                throw failure;
            }
            throw new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AdminException.Unanswered("interrupted while calling the members", e);
        }
    }

    void tell(Order order) throws AdminException {
        var _ = ask(member -> {
            order.to(member);
            return member;
        });
    }
}
