import { App } from '../../ui/App.tsx';
import { mount } from '../../ui/common/mount.tsx';

mount(<App />);
