import "../element";
import { workOffline } from "../offline/register";
import { restoreTheme } from "../page/theme";

restoreTheme();
workOffline();
