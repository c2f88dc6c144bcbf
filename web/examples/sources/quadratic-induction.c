void fall(int *height, int speed, int gravity,
          int n) {
  int position = 0;
  for (int i = 0; i < n; i++) {
    height[i] = position;
    position += speed;
    speed += gravity;
  }
}
