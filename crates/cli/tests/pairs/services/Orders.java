package services;

import java.util.Optional;

/** Formulas speak of what a double answered, and of what it was told. */
public class Orders {
    public enum Status { NEW, PAID, SHIPPED }

    public record Order(Status status, long total) {}

    public interface OrderRepository {
        Optional<Order> findById(long id);

        void delete(long id);
    }

    public interface MailService {
        void send(String to);
    }

    private final OrderRepository orders;
    private final MailService mail;

    public Orders(OrderRepository orders, MailService mail) {
        this.orders = orders;
        this.mail = mail;
    }

    //: Orders.cancel changed
    //:   this.orders.findById(id).get().status() == services.Orders.Status.SHIPPED throws java.lang.IllegalStateException
    public void cancel(long id) {
        Order order = orders.findById(id).orElseThrow(() -> new IllegalArgumentException("unknown"));
+       if (order.status() == Status.SHIPPED) throw new IllegalStateException();
        orders.delete(id);
    }

    //: Orders.oldest changed
    //:   passes connection.prepareStatement another first argument
    public static boolean oldest(java.util.function.Supplier<java.sql.Connection> pool) throws java.sql.SQLException {
-       return pool.get().prepareStatement("select id from orders").executeQuery().next();
+       return pool.get().prepareStatement("select id from orders order by id").executeQuery().next();
    }

    //: Orders.announce changed
    //:   this.orders.findById(id).get().total() <= 200 ==> calls(this.mail::send) == 0
    public void announce(long id) {
        Order order = orders.findById(id).orElseThrow();
-       if (order.total() > 100) mail.send("sales");
+       if (order.total() > 200) mail.send("sales");
    }
}
