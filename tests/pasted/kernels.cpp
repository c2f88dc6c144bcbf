// C++ without its library. Functions whose names start with `simd_` have a loop that must vectorize.
namespace geometry {

template <typename T> struct Span {
  T *first;
  unsigned long count;
  T *begin() const { return first; }
  T *end() const { return first + count; }
  T &operator[](unsigned long at) const { return first[at]; }
};

template <typename T, typename Step> T fold(Span<T> values, T start, Step step) {
  for (T value : values) start = step(start, value);
  return start;
}

int simd_sum_of_squares(Span<int> values) {
  return fold(values, 0, [](int sum, int value) { return sum + value * value; });
}

void simd_shift(Span<float> out, const float *__restrict in, float by) {
  for (unsigned long i = 0; i < out.count; i++) out[i] = in[i] + by;
}

struct Shape {
  Shape();
  virtual ~Shape();
  virtual double area() const = 0;
  bool operator<(const Shape &other) const;
  double operator()(int copies) const;
};

Shape::Shape() {}
Shape::~Shape() {}
bool Shape::operator<(const Shape &other) const { return area() < other.area(); }
double Shape::operator()(int copies) const { return copies * area(); }

struct Square : Shape {
  double side = 2;
  double area() const override { return side * side; }
};

struct Overflow {
  long long by;
};

void report(const char *message, ...);

namespace {
__attribute__((noinline)) void check(long double size) {
  if (size > 1e30L) throw Overflow{1};
}
} // namespace

double simd_guarded(int *__restrict counts, int n) {
  static Shape *unit = new Square;
  thread_local int calls;
  try {
    Square square;
    check(unit->area() * ++calls);
    for (int i = 0; i < n; i++) counts[i] += i;
    return square(n);
  } catch (const Overflow &overflow) {
    report("größer: %lld\n", overflow.by);
  }
  return 0;
}

} // namespace geometry
