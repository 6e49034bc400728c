package tuning;

import java.util.NoSuchElementException;

public class RingBuffer {
  private final int[] items;
  private int head;
  private int size;

  public RingBuffer(int capacity) {
    if (capacity < 1 || capacity > 1024) {
      throw new IllegalArgumentException("capacity " + capacity);
    }
    items = new int[capacity];
  }

  public void add(int item) {
    items[(head + size) % items.length] = item;
    if (size == items.length) {
      head = (head + 1) % items.length;
      // bug: head = head % items.length;
    } else {
      size++;
    }
  }

  public int remove() {
    int first = peek();
    head = (head + 1) % items.length;
    // bug: head = head + 1;
    size--;
    return first;
  }

  public int peek() {
    if (size == 0) {
      throw new NoSuchElementException();
    }
    return items[head];
  }

  public int size() {
    return size;
  }

  public int[] toArray() {
    int[] copy = new int[size];
    for (int i = 0; i < size; i++) {
      copy[i] = items[(head + i) % items.length];
      // bug: copy[i] = items[i];
    }
    return copy;
  }
}
