package test;

public class Order {
  public enum State {
    NEW,
    PAID,
    SHIPPED,
    CANCELLED
  }

  private final int price;
  private State state = State.NEW;
  private int paid;
  private String tracking;

  public Order(int price) {
    if (price <= 0) {
      throw new IllegalArgumentException("price");
    }
    this.price = price;
  }

  public void pay(int amount) {
    if (state != State.NEW) {
      throw new IllegalStateException("not open");
    }
    if (amount <= 0 || amount > price - paid) {
      // bug: if (amount <= 0 || amount > price) {
      throw new IllegalArgumentException("amount");
    }
    paid += amount;
    if (paid == price) {
      state = State.PAID;
    }
  }

  public void ship(String tracking) {
    if (state != State.PAID) {
      throw new IllegalStateException("not paid");
    }
    this.tracking = tracking;
    // bug: tracking = tracking;
    state = State.SHIPPED;
  }

  public int cancel() {
    if (state == State.SHIPPED) {
      throw new IllegalStateException("too late");
    }
    int refund = paid;
    // bug: int refund = price;
    paid = 0;
    state = State.CANCELLED;
    return refund;
  }

  public State getState() {
    return state;
  }

  public int getOutstanding() {
    return price - paid;
  }

  public String getTracking() {
    return tracking;
  }
}
