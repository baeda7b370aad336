import { mount } from '../../ui/common/mount.tsx';
import { Popup } from '../../ui/Popup.tsx';

mount(<Popup />);
